//! Lets an engine's plugin declare its own copy of a plain enum from the list of variants here, so that none can be missed.

/// Declares a plain enum, and exports a macro of the given name. That calls the macro which it is given, with whatever else it
/// is given and then the names of the variants.
macro_rules! mirrored_enum {
    ($list:ident: $(#[$meta:meta])* pub enum $name:ident { $($(#[$variant_meta:meta])* $variant:ident,)* }) => {
        $(#[$meta])*
        pub enum $name {
            $($(#[$variant_meta])* $variant,)*
        }

        crate::space::mirrored::export_list!($list ($) { $($variant)* });
    };
}

/// `$d` is a dollar sign, which a macro cannot write by itself.
macro_rules! export_list {
    ($list:ident ($d:tt) $names:tt) => {
        #[doc(hidden)]
        #[macro_export]
        macro_rules! $list {
                                                                            ($d then:ident! { $d($d head:tt)* }) => {
                                                                                $d then! { $d($d head)* $names }
                                                                            };
                                                                        }
    };
}

pub(crate) use {export_list, mirrored_enum};
