/* C++ has bool, true and false built in. */
