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
        QMap<QString, QString> programOf;
        for (const QFileInfo& program :
             QDir(QCoreApplication::applicationDirPath()).entryInfoList({"*_tests"})) {
            for (const QString& suite : runProgram(program.filePath(), {}).out.split('\n')) {
                programOf[suite] = program.filePath();
            }
        }
        int seen = 0;
        for (QDirIterator sources("tests", {"*_test.cpp"}, QDir::Files, QDirIterator::Subdirectories);
             sources.hasNext();) {
            const QFileInfo source = sources.nextFileInfo();
            // The window's suites are not built without it.
            if ((source.path() == "tests/ui" || source.path() == "tests/targets") &&
                !QFile::exists(QFileInfo(cliPath()).path() + "/lrlab")) {
                continue;
            }
            QVERIFY2(programOf.contains(source.baseName()), qPrintable(source.filePath()));
            const QString listed =
                runProgram(programOf[source.baseName()], {source.baseName(), "-functions"}).out;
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

LRLAB_SUITE(SuitesTest)
#include "suites_test.moc"
