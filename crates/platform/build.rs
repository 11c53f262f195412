//! Tells the capture layer's build script how that library is linked.

fn main() {
    // The loader unloads a layer with its last instance, but a process has one capture however many it makes.
    let stays_loaded = "-Wl,-z,nodelete";
    // Programs look for RenderDoc's in-application API by asking whether a library of this name is loaded.
    let name = "-Wl,-soname,librenderdoc.so";
    println!("cargo::rerun-if-changed=build.rs");
    println!("cargo::metadata=layer_link_arguments={stays_loaded} {name}");
}
