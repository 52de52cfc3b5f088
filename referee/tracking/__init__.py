"""From sightings over time to what physically happened, with doubt."""
