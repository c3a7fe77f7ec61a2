enum { OFFSET = 40 };
