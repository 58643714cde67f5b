"""What the server does besides running pages. It imports little, so that it listens at once."""
