"""What all games share. Game authors import from these modules; players need only `mobzoo`."""
