//! The product as its users meet it: the command line and the public API.
//!
//! Ignored tests need the Debian packages that `.ci/run` installs, and the corpus and judges in
//! `shared` beside the checkout.

mod check;
mod command_line;
mod damage;
mod doom;
mod engine;
mod explain;
mod export;
mod files;
mod library;
mod light;
mod manual;
mod mesh;
mod program;
mod quake;
mod tools;
mod worked_examples;
