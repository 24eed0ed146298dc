#include "tests/support/fixtures.h"

#include <QDirIterator>
#include <QRegularExpression>

using namespace lrlab::test;

class SuitesTest : public QObject {
    Q_OBJECT
private slots:
    /// moc does not know raw strings, and after an awkward one it can overlook tests without a word.
    void everyTestThatIsWrittenIsRun() {
        const QRegularExpression test(R"(\n    void (?!init|cleanup)(\w+)(?<!_data)\(\))");
        int seen = 0;
        for (QDirIterator sources("tests", {"*_test.cpp"}, QDir::Files, QDirIterator::Subdirectories);
             sources.hasNext();) {
            const QFileInfo source = sources.nextFileInfo();
            const QString program = QCoreApplication::applicationDirPath() + '/' + source.baseName();
            // The window's suites are not built without it.
            if (!QFile::exists(program)) {
                continue;
            }
            const QString listed = runProgram(program, {"-functions"}).out;
            const QString text = contentsOf(source.filePath());
            for (const QRegularExpressionMatch& match :
                 test.globalMatch(text.mid(text.indexOf("\nprivate slots:")))) {
                QVERIFY2(listed.contains(match.captured(1) + "()"),
                         qPrintable(source.fileName() + ": " + match.captured(1)));
                ++seen;
            }
        }
        QVERIFY(seen > 0);
    }
};

QTEST_GUILESS_MAIN(SuitesTest)
#include "suites_test.moc"
