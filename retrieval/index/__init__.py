"""The stored cases as arrays that score quickly. Every method reads them."""
