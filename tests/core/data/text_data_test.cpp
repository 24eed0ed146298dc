#include "tests/core/data/reading.h"

using namespace lrlab;
using namespace lrlab::test;

class TextDataTest : public QObject {
    Q_OBJECT

    Scratch scratch_;

    Spec text(const QByteArray& bytes, double context, double validation = 0.25) const {
        return dataAt("text", scratch_.write("a.txt", bytes),
                      {{"context", context}, {"validation", validation}});
    }
    static std::string letters(const Rows& rows) { return {bytesOf(rows).begin(), bytesOf(rows).end()}; }

private slots:
    void rowsOverlapByAByteAndTheEndValidates() {
        const Spec spec = text("abcdefghijklmno", 3);
        const Inspection found = inspected(spec);
        QCOMPARE(found.info, (DataInfo{3, 1, {3}, 256, Targets::NextBytes}));
        QCOMPARE(found.excerpt, "abcdefghijklmno");
        QCOMPARE(lines(found.notices), "left out 2 bytes at the end, too few to fill a row");
        const LoadedData data = loaded(spec);
        QCOMPARE(letters(data.training), "abcddefgghij");
        QCOMPARE(letters(data.validation), "jklm");
        QVERIFY(data.training.labels.empty());
    }

    void nothingNeedValidate() {
        const Spec spec = text("abcd", 3, 0);
        QCOMPARE(letters(loaded(spec).training), "abcd");
        QCOMPARE(letters(loaded(spec).validation), "");
        QVERIFY(inspected(spec).notices.empty());
    }

    void marksAndUtf16ReadAsCleanText() {
        for (const QByteArray& saved : {QByteArray("\xEF\xBB\xBFhé!"), QByteArray("\xFF\xFEh\0\xE9\0!\0", 8),
                                        QByteArray("\xFE\xFF\0h\0\xE9\0!", 8)}) {
            QCOMPARE(letters(loaded(text(saved, 3, 0)).training), "hé!");
        }
    }

    void otherBytesAreKeptAndTheExcerptIsValid() {
        const Spec spec = text("h\xE9 !", 3, 0);
        QCOMPARE(letters(loaded(spec).training), "h\xE9 !");
        QCOMPARE(inspected(spec).excerpt, "h\uFFFD !");
        VERIFY_CONTAINS(lines(inspected(spec).notices), "not text in UTF-8");
        const Inspection euros = inspected(text(QByteArray("€").repeated(1001), 2));
        QCOMPARE(euros.excerpt, QByteArray("€").repeated(666).toStdString());
        QVERIFY(euros.notices.empty());
    }

    void aNamedEncodingIsConverted() {
        QCOMPARE(letters(loaded(text("h\xE9!", 3, 0).with("encoding", std::string("Latin1"))).training),
                 "hé!");
    }

    void refusesWhatGivesNoRow() {
        VERIFY_CONTAINS(refusal(text("", 3)), "a.txt is empty");
        VERIFY_CONTAINS(refusal(text("abc", 3)), "a.txt holds 3 bytes of text, and a context of 3 needs");
        VERIFY_CONTAINS(refusal(text("abcd", 3)), "validation: holding out 0.25 of 1 row");
        VERIFY_CONTAINS(refusal(text(QByteArray("\xFF\xFEh\0i", 5), 1)), "a.txt cannot be read: the file");
        VERIFY_CONTAINS(refusal(dataAt("text", scratch_.filePath("no.txt"))), "no.txt cannot be read");
        VERIFY_CONTAINS(refusal(dataAt("text", scratch_.path())), "Is a directory");
    }

    void canBeCancelled() { QCOMPARE(cancellingFault(text(QByteArray(3'000'000, 'a'), 64)), ""); }

    void isRecognisedByItsExtension() {
        QCOMPARE(recognisedAs(scratch_.write("notes.MD", "Once upon a time")), "text");
        QCOMPARE(recognisedAs(scratch_.write("tale.txt", "Once upon a time")), "text");
        QCOMPARE(recognisedAs(scratch_.write("tale.pdf", "%PDF")), "(none)");
    }
};

LRLAB_SUITE(TextDataTest)
#include "text_data_test.moc"
