//! Launches programs and turns their journals into .reel files.
