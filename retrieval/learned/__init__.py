"""The default methods: what is fitted to a base, and how the nearest cases vote."""
