use std::{net::Ipv4Addr, process::ExitCode};

use axum::serve::ListenerExt;
use clap::Parser;
use retake_demo::{Options, now_ms, router};
use tokio::net::TcpListener;

#[tokio::main(flavor = "current_thread")]
async fn main() -> ExitCode {
    match serve(Options::parse()).await {
        Ok(()) => ExitCode::SUCCESS,
        Err(message) => {
            eprintln!("error: {message}");
            ExitCode::FAILURE
        }
    }
}

async fn serve(mut options: Options) -> Result<(), String> {
    if let Some(site) = options.site.as_ref().filter(|site| !site.is_dir()) {
        return Err(format!("--site {} is not a folder. Build the app first with ./x build.", site.display()));
    }
    let listener = TcpListener::bind((Ipv4Addr::LOCALHOST, options.port))
        .await
        .map_err(|error| format!("cannot listen on port {}: {error}. Choose another with --port.", options.port))?;
    options.port = listener.local_addr().map_err(|error| error.to_string())?.port();
    let router = router(&options, now_ms());
    println!("Retake demo on http://127.0.0.1:{}", options.port);

    // Frames are small, and would otherwise wait for the previous one to be acknowledged.
    let listener = listener.tap_io(|connection| drop(connection.set_nodelay(true)));
    axum::serve(listener, router).await.map_err(|error| error.to_string())
}
