mod engines;
mod files;
mod keys;
mod partisan;
mod plain;
mod plugins;
mod random;
mod sums;
