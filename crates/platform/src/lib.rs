//! What vkreel needs of the operating system.
