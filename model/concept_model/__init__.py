"""What searching and training must agree on: declarations, concept graphs and the model bundle."""
