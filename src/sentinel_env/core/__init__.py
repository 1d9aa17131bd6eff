"""What every environment shares."""
