"""What every kernel is built from: the compiler wrapper, records, planes, random numbers."""
