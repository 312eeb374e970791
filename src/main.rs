fn main() {
    #[cfg(target_arch = "wasm32")]
    retake::ui::start();
}
