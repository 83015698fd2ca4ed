#[test]
fn passes() {}

#[test]
fn fails() {
    assert_eq!(400, 180);
}

#[test]
fn flaky() {
    assert!(std::fs::File::create_new("tried").is_err());
}
