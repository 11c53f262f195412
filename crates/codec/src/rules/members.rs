//! The words in which rules are written.

/// A set of members, by offset.
#[derive(Clone, Copy)]
pub(crate) struct Ignored(pub(super) u64);

impl Ignored {
    pub const NONE: Self = Self(0);

    #[inline]
    pub fn contains(self, offset: u16) -> bool {
        offset < 256 && self.0 >> (offset / 4) & 1 != 0
    }
}

/// The members of a struct that are stored as zero without being read.
macro_rules! ignore {
    ($type:ty: $([$($member:ident),+] if $condition:expr),+ $(,)?) => {
        Ignored(0 $(| if $condition { 0 $(| 1 << (std::mem::offset_of!($type, $member) / 4))+ } else { 0 })+)
    };
}

/// Matches the struct at `$base` against types of the bindings.
macro_rules! by_struct {
    ($index:ident, $base:ident, else $otherwise:expr; $($name:ident($value:pat) => $rule:expr,)*) => {
        match $index {
            $(vk::$name::INDEX => {
                #[allow(dead_code)]
                type This = vk::$name;
                let $value = &*$base.cast::<vk::$name>();
                $rule
            })*
            _ => $otherwise,
        }
    };
}
