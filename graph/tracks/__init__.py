"""What follows from a storm's track, alike for stored storms and for targets."""
