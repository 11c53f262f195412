float green() {
#ifdef WITH_GREEN
    return 0.4;
#else
    return 0.0;
#endif
}
