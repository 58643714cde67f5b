"""Controls, charts and page parts that know no subject."""
