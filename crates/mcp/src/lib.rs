//! The catalogue of queries as a Model Context Protocol server.
