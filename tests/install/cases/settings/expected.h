#include <language.h>
#include <option.h>
#include <source.h>

#if defined(NOT_FOR_C) || defined(TAKEN_BACK) || defined(WITHDRAWN) || !defined(PAIR)
#error a macro is astray
#endif

typedef char text_is_whole[sizeof TEXT == sizeof "a, 'b' > c" ? 1 : -1];

enum {
    BY_MACROS = BY_LANGUAGE * BY_COMPILER * BY_DIRECTORY * BY_PREPROCESSOR * BY_OLD_FLAGS * BY_FLAGS * BY_OLD_PROPERTY,
    BY_HEADERS = IN_FORCED_HEADER * IN_LANGUAGE_HEADER * IN_OPTION_HEADER * IN_SOURCE_HEADER,
    EXPECTED = BY_MACROS * BY_HEADERS * BY_SOURCE * BY_SOURCE_OPTION * BY_CONFIGURATION
};
