// This one is compiled for the host alone.
int version() { return 1; }
