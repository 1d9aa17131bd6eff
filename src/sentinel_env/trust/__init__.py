"""The trust game: finish a mission through five specialists, one of them a saboteur."""
