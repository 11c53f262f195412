fn main() {
    // The loader unloads a layer with its last instance, but a process has one capture however many it makes.
    println!("cargo::rustc-cdylib-link-arg=-Wl,-z,nodelete");
    // Programs look for RenderDoc's in-application API by asking whether a library of this name is loaded.
    println!("cargo::rustc-cdylib-link-arg=-Wl,-soname,librenderdoc.so");
}
