#include "core/tables/spelling.h"

#include <utf8proc.h>

#include <cstdlib>
#include <memory>

namespace lrlab {
namespace {

bool isFigure(char letter) { return letter >= '0' && letter <= '9'; }
bool isCapital(char letter) { return letter >= 'A' && letter <= 'Z'; }
bool isSmall(char letter) {
    return (letter >= 'a' && letter <= 'z') || static_cast<unsigned char>(letter) >= 0x80;
}

} // namespace

std::string plainSpelling(std::string_view text) {
    const std::string whole(text);
    const std::unique_ptr<utf8proc_uint8_t, void (*)(void*)> folded(
        utf8proc_NFKC_Casefold(reinterpret_cast<const utf8proc_uint8_t*>(whole.c_str())), std::free);
    std::string plain;
    for (const std::string& word :
         split(folded ? reinterpret_cast<const char*>(folded.get()) : text, " \t\r\n")) {
        plain += !plain.empty() && isFigure(plain.back()) && isFigure(word.front()) ? " " + word : word;
    }
    if (plain.size() > 1 && plain.ends_with('.')) {
        plain.pop_back();
    }
    return plain;
}

Strings wordsOfName(std::string_view name) {
    std::string spaced;
    char before = ' ';
    for (const char letter : name) {
        spaced += isCapital(letter) && isSmall(before) ? " " : "";
        spaced += isCapital(letter) || isSmall(letter) || isFigure(letter) ? letter : ' ';
        before = letter;
    }
    return split(foldedName(spaced), " ");
}

std::string foldedName(std::string_view name) {
    std::string folded(name);
    for (char& letter : folded) {
        letter = isCapital(letter) ? static_cast<char>(letter - 'A' + 'a') : letter;
    }
    return folded;
}

} // namespace lrlab
