//! A relay to try things with: `relay IP FILE` writes its certificate to the file, prints its URL, and runs until it is stopped.

#[path = "../tests/iroh/relay.rs"]
mod relay;

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let [ip, file] = &Vec::from_iter(std::env::args().skip(1))[..] else { return Err("usage: relay IP FILE".into()) };
    let relay = relay::Relay::start(ip.parse()?)?;
    std::fs::write(file, &relay.certificate)?;
    println!("{}", relay.url);
    loop {
        std::thread::park();
    }
}
