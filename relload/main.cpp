int main() {
    return 125;
}
