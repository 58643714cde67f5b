"""What the pages share on screen: navigation, controls and the live plot."""
