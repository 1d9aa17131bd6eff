"""What the router believes about its workers, and how each job changes that."""
