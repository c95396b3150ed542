mod engines;
mod files;
mod plain;
mod plugins;
mod random;
mod sums;
