#include "core/base/files.h"
#include "core/base/line_difference.h"
#include "core/base/random.h"
#include "core/schema/duration.h"
#include "core/tables/csv.h"
#include "tests/support/fixtures.h"

#include <fstream>

using namespace lrlab;
using namespace lrlab::test;

class BaseTest : public QObject {
    Q_OBJECT
private slots:
    void numbersReadBackExactly() {
        Random random(1, "numbers");
        for (int i = 0; i < 2000; ++i) {
            const double value = random.normal() * std::pow(10.0, 60 * random.uniform() - 30);
            QVERIFY(parseNumber(exact(value)) == value);
        }
    }

    void ratesAreWrittenAsPeopleWriteThem() {
        QCOMPARE(brief(3e-4), "3e-4");
        QCOMPARE(brief(0.0012345), "1.23e-3");
        QCOMPARE(brief(0.05), "0.05");
        QCOMPARE(brief(0), "0");
        QCOMPARE(grouped(-1234567), "-1,234,567");
        QCOMPARE(timeSpan(200), "3 min 20 s");
    }

    void aDifferenceShowsChangedLinesAmongTheirNeighbours() {
        const auto shown = [](const std::string& old, const std::string& fresh) {
            return join(lineDifference(replaceAll(old, " ", "\r\n"), replaceAll(fresh, " ", "\n")), "|");
        };
        QCOMPARE(shown("a b", "a b"), "");
        QCOMPARE(shown("", "a"), "+ a");
        QCOMPARE(shown("a b c", "a X Y c"), "  a|- b|+ X|+ Y|  c");
        QCOMPARE(shown("a b c d e f g h i", "b c d e f g h i X"), "- a|  b|  c|  d|…|  g|  h|  i|+ X");
        QCOMPARE(shown("a b c d e", "a b c d"), "…|  b|  c|  d|- e");
    }

    void typedNumbers() {
        QVERIFY(parseNumber(" +3E-4 ") == 3e-4);
        QVERIFY(parseNumber("0,001") == 0.001);
        QVERIFY(parseNumber("1,5e−3") == 1.5e-3);
        for (const char* unclear : {"1,000", "", "nan", "inf", "1e999", "3e", "0.1x", "1,2,3"}) {
            QVERIFY2(!parseNumber(unclear), unclear);
        }
    }

    void durationsRoundDownExactly() {
        const auto steps = [](const char* text, Step total) {
            return Duration::parse(text).value().steps({total, 7}, "");
        };
        for (Step percent = 0; percent <= 100; ++percent) {
            QCOMPARE(steps(cat(percent, "%").c_str(), 100), percent);
        }
        QCOMPARE(steps("0.7%", 1000), 7);
        QCOMPARE(steps("1.5 epochs", 100), 10);
        QCOMPARE(steps("2ep", 100), 14);
        QCOMPARE(steps("1e3 steps", 100), 1000);
        for (const char* wrong : {"1.5", "-1", "ten", "%", ""}) {
            QVERIFY2(!Duration::parse(wrong), wrong);
        }
    }

    void csvCellsStayText() {
        QCOMPARE(csvText("body"), "body");
        QCOMPARE(csvText("a, \"b\"\n"), "\"a, \"\"b\"\"\n\"");
        QCOMPARE(csvText("=1+1"), "'=1+1");
    }

    void aFailedWriteLeavesTheOldFile() {
        const Scratch scratch;
        const QString path = scratch.write("kept.txt", "old");
        const auto failHalfWay = [](std::ostream& out) { (out << "half").setstate(std::ios::badbit); };
        QVERIFY_THROWS_EXCEPTION(std::runtime_error, writeFile(path.toStdString(), failHalfWay));
        QCOMPARE(contentsOf(path), "old");
        QCOMPARE(QDir(scratch.path()).entryList(QDir::Files), QStringList{"kept.txt"});
        QVERIFY_THROWS_EXCEPTION(std::runtime_error, writeFile("/dev/full", "bytes"));
    }

    void writingKeepsLinksAndPermissions() {
        const Scratch scratch;
        const QString target = scratch.script("target", "");
        const auto permissions = QFile::permissions(target);
        QVERIFY(QFile::link(target, scratch.filePath("link")));
        writeFile(scratch.filePath("link").toStdString(), "new");
        QCOMPARE(contentsOf(target), "new");
        QCOMPARE(QFile::permissions(target), permissions);
    }

    void anEndlessFileIsRefused() {
        VERIFY_CONTAINS(refusalOf([] { readFile("/dev/zero", std::size_t{1} << 20); }), "limit of 1 MB");
    }
};

LRLAB_SUITE(BaseTest)
#include "base_test.moc"
