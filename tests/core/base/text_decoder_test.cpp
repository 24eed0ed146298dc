#include "core/base/text_decoder.h"
#include "tests/support/fixtures.h"

using namespace lrlab;
using namespace lrlab::test;

class TextDecoderTest : public QObject {
    Q_OBJECT
private slots:
    void theDocumentedEncodingsAreFound() {
        using namespace std::string_literals;
        for (const auto& [bytes, text] : std::initializer_list<std::pair<std::string, std::string>>{
                 {"", ""},
                 {"\xEF\xBB\xBF", ""},
                 {"\xFF\xFE", ""},
                 {"caf\xC3\xA9", "café"},
                 {"\xEF\xBB\xBF"
                  "caf\xC3\xA9",
                  "café"},
                 {"caf\xE9", "café"},
                 {"a\xFF\xFE"
                  "bc",
                  "aÿþbc"},
                 {std::string("\xFF\xFEh\0\xD0\xFD", 6), "h\uFDD0"},
                 {"\xEF\xBB\xBF"
                  "caf\xE9",
                  "café"},
                 {"a\x85", "a…"},
                 {"\x93"
                  "5 \x80\x94",
                  "“5 €”"},
                 {"caf\xE9\r\n\x1A", "café\r\n\x1A"},
                 {"\xC3\xA9\x01", "é\x01"},
                 {"\xFF\xFEh\0\xE9\0\x01\0"s, "hé\x01"},
                 {"\xFE\xFF\0h\0\xE9"s, "hé"},
                 {"\xFF\xFE=\xD8\0\xDE"s, "😀"}}) {
            QCOMPARE(decodeText(bytes), text);
        }
    }

    void aLetterMayLieAnywhereInALongText() {
        for (std::size_t before = 65'530; before < 65'540; ++before) {
            const std::string start(before, 'a');
            QVERIFY(decodeText(start + "€") == start + "€");
            QVERIFY(decodeText("é" + start + "€") == "é" + start + "€");
            QVERIFY(decodeText(start + start + "\x80") == start + start + "€");
        }
    }

    void aNamedEncodingIsUsed() {
        QCOMPARE(decodeText("\xA3\xF3"
                            "d\x9F",
                            "Windows-1250"),
                 "Łódź");
        QCOMPARE(decodeText("\x94\x4C", "Shift_JIS"), "猫");
        QCOMPARE(decodeText(std::string("h\0i\0", 4), "UTF-16LE"), "hi");
        VERIFY_CONTAINS(refusalOf([] { decodeText("caf\xE9 ", "UTF-8"); }), "not text in UTF-8");
        for (const char* name : {"Klingon", "UTF-8//IGNORE"}) {
            VERIFY_CONTAINS(refusalOf([&] { decodeText("a", name); }), "encoding: unknown encoding");
        }
    }

    void whatIsNotTextIsRefused() {
        for (const std::string& bytes : {std::string("a\0b", 3), std::string("\xFF\xFEh\0i", 5),
                                         "é" + std::string(70'000, 'a') + "\xE9 "}) {
            VERIFY_CONTAINS(refusalOf([&] { decodeText(bytes); }), "is not text in");
        }
    }
};

LRLAB_SUITE(TextDecoderTest)
#include "text_decoder_test.moc"
