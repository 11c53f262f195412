//! Passes the linker the arguments that `platform` gives for the layer's library.

fn main() -> Result<(), std::env::VarError> {
    for argument in std::env::var("DEP_VKREEL_PLATFORM_LAYER_LINK_ARGUMENTS")?.split_whitespace() {
        println!("cargo::rustc-cdylib-link-arg={argument}");
    }
    Ok(())
}
