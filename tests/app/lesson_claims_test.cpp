#include "core/lessons/lesson.h"
#include "tests/support/fixtures.h"

#include <QDir>

using namespace lrlab;
using namespace lrlab::test;

namespace {

const QByteArray head =
    "lrlab_lesson: 1\ntitle: T\nproject: {model: {kind: surface, name: bowl}, steps: 9, lr: 0.1}\n"
    "pages:\n  - title: P\n    text: It **falls** fast.\n";

QByteArray claiming(const QByteArray& holds, const QByteArray& more = {}) {
    return head + "    claims: [{says: It falls, holds: \"" + holds + "\"" + more + "}]\n";
}

} // namespace

class LessonClaimsTest : public QObject {
    Q_OBJECT

    Scratch scratch_;

    Finished check(const QByteArray& lesson) const {
        return cli({"lesson", scratch_.write("lesson.yaml", lesson)});
    }

private slots:
    void everyClaimOfABuiltInLessonHolds_data() {
        QTest::addColumn<QString>("file");
        const QFileInfoList files = QDir("resources/lessons").entryInfoList(QDir::Files);
        QVERIFY(files.size() >= 10);
        for (const QFileInfo& file : files) {
            QTest::newRow(qPrintable(file.baseName())) << file.filePath();
        }
    }

    void everyClaimOfABuiltInLessonHolds() {
        QFETCH(QString, file);
        qsizetype claims = 0;
        bool predicts = false;
        for (const LessonPage& page : readLesson(file.toStdString()).pages) {
            const Passage& last = page.result ? *page.result : page.opening;
            QVERIFY2(!last.claims.empty(), page.title.c_str());
            claims += std::ssize(page.opening.claims) + (page.result ? std::ssize(last.claims) : 0);
            predicts |= !page.choices.empty();
        }
        QVERIFY(predicts && contentsOf(file).contains("**Drag**"));
        const Finished done = cli({"lesson", file, "--device", "cpu"});
        const QStringList failed = done.out.split('\n').filter(R"("holds":false)");
        QVERIFY2(done.code == 0, qPrintable(failed.join('\n') + done.err));
        QCOMPARE(done.out.count(R"("holds":true)"), claims);
    }

    void aFalseClaimFails() {
        QCOMPARE(check(claiming("[loss] < [loss 0]")).code, 0);
        const Finished done = check(claiming("[lr=0.3: loss] < [loss 0]"));
        QCOMPARE(done.code, 1);
        VERIFY_CONTAINS(done.out, R"("loss 0":[19.25])");
        VERIFY_CONTAINS(done.err, "1 of 1 claim did not hold");
        // What cannot be measured proves nothing.
        QCOMPARE(check(claiming("[radius 2] != 1")).code, 1);
    }

    void aNoisyClaimMustHoldForEachSeed() {
        const QByteArray nearZero = "abs([noise=1, start=0 0, lr=1: x 1]) < 1.5";
        QCOMPARE(check(claiming(nearZero)).code, 1);
        QCOMPARE(check(claiming(nearZero, ", on_average: true")).code, 0);
    }

    void aFileFromWindowsReadsTheSame() {
        const QByteArray lesson = claiming("[loss] < 9");
        QCOMPARE(check("\xEF\xBB\xBF" + QByteArray(lesson).replace("\n", "\r\n")).out, check(lesson).out);
    }

    void refusals_data() {
        QTest::addColumn<QByteArray>("lesson");
        QTest::addColumn<QString>("message");
        QTest::newRow("empty") << QByteArray(" \n") << "empty";
        QTest::newRow("newer") << QByteArray("lrlab_lesson: 2") << "newer lrlab";
        QTest::newRow("key") << head + "    choises: [a, b]" << "\"choices\"";
        QTest::newRow("page") << head + "    show: trian" << "pages[0].show";
        QTest::newRow("axis") << head + "    axis: hours" << "pages[0].axis";
        QTest::newRow("rate") << head + "    set: {lr: -1}" << "pages[0].set.lr";
        QTest::newRow("answer") << head + "    choices: [a, b]\n    answer: 3\n    result: {text: x}"
                                << "from 1 to 2";
        QTest::newRow("colon") << head + "    choices: [Yes: a, b]" << "put it in quotes";
        QTest::newRow("not said") << claiming("[loss] < 9").replace("says: It falls", "says: It rises")
                                  << "does not say";
        QTest::newRow("measure") << claiming("[los] < 9") << "\"loss\"";
        QTest::newRow("racer") << claiming("[Adam: loss] < 9") << "pages[0].claims[0].holds";
        QTest::newRow("of a network") << claiming("[accuracy] < 9") << "a surface has no accuracy";
        QTest::newRow("past the end") << claiming("[highest 0 500] < 9") << "got 500";
        QTest::newRow("nothing measured") << claiming("1 < 9") << "measures nothing";
    }

    void refusals() {
        QFETCH(QByteArray, lesson);
        QFETCH(QString, message);
        VERIFY_CONTAINS(refusalOf([&] { parseLesson(lesson.toStdString()); }), message);
    }
};

LRLAB_SUITE(LessonClaimsTest)
#include "lesson_claims_test.moc"
