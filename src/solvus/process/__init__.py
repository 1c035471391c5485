"""What a chemist decides on, as pure functions of a posterior."""
