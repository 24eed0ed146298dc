#include "core/base/random.h"
#include "core/data/first_reading.h"
#include "core/data/table/table_reading.h"
#include "core/tables/cell_time.h"
#include "tests/core/data/reading.h"

#include <QDate>

using namespace lrlab;
using namespace lrlab::test;
using namespace std::string_literals;

/// What keeps a table's validation loss honest.
class TableDefaultsTest : public QObject {
    Q_OBJECT

    using Cell = std::function<std::string(int row)>;

    Scratch scratch_;
    int files_ = 0;

    static double noise(int row, const char* purpose = "noise") {
        return roundToDigits(Random(1, purpose, row).normal(), 5);
    }
    static std::string day(int after, const char* format = "yyyy-MM-dd") {
        return QDate(2020, 1, 1).addDays(after).toString(format).toStdString();
    }
    Spec file(const std::string& text, Spec::Values fields = {}) {
        return dataAt("csv", scratch_.write(QString("%1.csv").arg(++files_), QByteArray::fromStdString(text)),
                      std::move(fields));
    }
    /// That column, one of noise, and two classes.
    Spec withColumn(const std::string& name, const Cell& cell, int rows = 300, Spec::Values fields = {}) {
        std::string text = name + ",noise,label\n";
        for (int row = 0; row < rows; ++row) {
            text += cat(cell(row), ",", noise(row), row % 2 == 0 ? ",ill\n" : ",well\n");
        }
        return file(text, std::move(fields));
    }
    static std::vector<bool> heldOf(const Spec& data) { return inspected(data).table->held; }
    static bool holdsOnly(const std::vector<bool>& held, std::ptrdiff_t first, std::ptrdiff_t end) {
        return std::ranges::count(held, true) == end - first &&
               std::count(held.begin() + first, held.begin() + end, true) == end - first;
    }
    static std::int64_t rowsIn(const Spec& data) {
        const LoadedData rows = loaded(data);
        return std::ssize(rows.training.labels) + std::ssize(rows.training.values) +
               std::ssize(rows.validation.labels) + std::ssize(rows.validation.values);
    }

private slots:
    void aCounterIsKnownByItsValues() {
        const std::vector<std::pair<const char*, Cell>> counters{
            {"from 1", [](int row) { return cat(row + 1); }},
            {"falling", [](int row) { return cat(9000 - row); }},
            {"in tens", [](int row) { return cat(10 * row + 5); }},
            {"with rows deleted", [](int row) { return cat(row + row / 4); }},
            {"shuffled", [](int row) { return cat(row * 77 % 300); }},
            {"of two joined files", [](int row) { return cat(row % 170); }},
            {"as floats", [](int row) { return cat(row, ".0"); }}};
        for (const auto& [name, cell] : counters) {
            const Spec data = withColumn("Sample code", cell);
            QVERIFY2(inspected(data).columns[0].role == "ignored", name);
            QCOMPARE(inspected(data.with("numbers", Strings{"Sample code"})).columns[0].role, "input");
            QCOMPARE(inspected(withFirstReading(data)).columns[0].role, "input");
        }
    }

    void aSettingThatWasGoneThroughStaysBesideANumericTarget() {
        const auto roleOf = [&](const char* name, int rows, const Cell& cell) {
            std::string text = cat(name, ",noise,y\n");
            for (int row = 0; row < rows; ++row) {
                text += cat(cell(row), ",", noise(row), ",", row + noise(row, "y"), "\n");
            }
            return inspected(file(text)).columns[0].role;
        };
        QCOMPARE(roleOf("rpm", 51, [](int row) { return cat(1000 + 100 * row); }), "input");
        QCOMPARE(roleOf("heat", 12, [](int row) { return cat(20 + row); }), "input");
        QCOMPARE(roleOf("age", 202, [](int row) { return cat(row % 101); }), "input");
        QCOMPARE(roleOf("year", 150, [](int row) { return cat(1870 + row); }), "input");
        QCOMPARE(roleOf("No", 51, [](int row) { return cat(1 + row); }), "ignored");
        QCOMPARE(roleOf("case", 150, [](int row) { return cat(5001 + row); }), "ignored");
    }

    void copiesOfEarlierRowsDoNotEmptyASplitByTime() {
        std::string text = "t,a,b,y\n";
        for (int row = 0; row < 500; ++row) {
            text +=
                cat(row, ",", row % 10, ",", row == 499 ? 99 : row / 10 % 9, row % 3 == 0 ? ",u\n" : ",v\n");
        }
        QCOMPARE(inspected(file(text)).info.validationRows, 100);
    }

    void aRowThatIsOnlyCalledSumStays() {
        QCOMPARE(
            rowsIn(file(
                "op,a,y\nmin,1,0.5\nmax,5,0.1\nmin,2,0.9\nmax,7,0.2\nmin,9,0.8\nmax,1,0.3\nsum,3,0.7\n")),
            7);
    }

    void aMeasurementStaysThoughItIsSorted() {
        const std::vector<std::pair<const char*, Cell>> measurements{
            {"ages", [](int row) { return cat(18 + row / 5); }},
            {"prices", [](int row) { return cat(1000 + row * row); }},
            {"doses", [](int row) { return cat(row / 10.0); }},
            {"hours of the day", [](int row) { return cat(row % 24); }},
            {"scores", [](int row) { return cat(Random(1, "score", row).below(400)); }}};
        for (const auto& [name, cell] : measurements) {
            const Spec data = withColumn("reaction_time", cell);
            QVERIFY2(inspected(data).columns[0].role == "input", name);
            QVERIFY2(heldOf(data) == heldOutRows(data, 300), name);
        }
    }

    void aCounterAloneIsAnInputOnlyForNumbers() {
        std::string weights = "height,weight\n";
        std::string kinds = "n,kind\n";
        for (int row = 0; row < 15; ++row) {
            weights += cat(58 + row, ",", 115 + 3 * row, "\n");
            kinds += cat(row, row < 7 ? ",a\n" : ",b\n");
        }
        QCOMPARE(inspected(file(weights)).info.input, Shape{1});
        VERIFY_CONTAINS(refusal(file(kinds)), "only numbers the rows");
    }

    void equalRowsStayOnOneSide() {
        // More rows than settle which columns are inputs, and copies that differ in an id and in spelling.
        constexpr int originals = 900;
        std::string text = "id,a,kind,label\n";
        for (int row = 0; row < 3 * originals; ++row) {
            text += cat(row, ",", noise(row % originals), row < originals ? ",red," : ",RED,",
                        row % 2 == 0 ? "u\n" : "v\n");
        }
        const Spec data = file(text);
        const std::vector<bool> held = heldOf(data);
        QCOMPARE(std::ranges::count(held, true), 540);
        QVERIFY(std::equal(held.begin() + originals, held.end(), held.begin()));
        QCOMPARE(loaded(data).validation.labels.size(), 540U);
        QVERIFY(heldOf(data.with("equal_rows", "apart"s)) == heldOutRows(data, std::int64_t{3} * originals));
    }

    void aFewKindsOfRowAreSeparateCases() {
        std::string text = "sex,deck,label\n";
        for (int row = 0; row < 200; ++row) {
            text += cat(row % 2 == 0 ? "f," : "m,", row % 3, row % 5 == 0 ? ",u\n" : ",v\n");
        }
        const Spec data = file(text);
        QVERIFY(heldOf(data) == heldOutRows(data, 200));
        const std::vector<bool> together = heldOf(data.with("equal_rows", "together"s));
        QVERIFY(std::equal(together.begin() + 6, together.end(), together.begin()));
    }

    void theLatestRowsValidate() {
        const Spec rising = withColumn("when", [](int row) { return day(row); });
        QVERIFY(holdsOnly(heldOf(rising), 240, 300));
        QVERIFY(holdsOnly(heldOf(rising.with("ignore", Strings{"when"})), 240, 300));
        QVERIFY(heldOf(rising.with("split", "random"s)) == heldOutRows(rising, 300));
        QVERIFY(holdsOnly(heldOf(withColumn("when", [](int row) { return day(-row); })), 0, 60));
        QVERIFY(holdsOnly(
            heldOf(withColumn("timestamp", [](int row) { return cat(1'600'000'000 + 3600 * row); })), 240,
            300));
        // No year lies on both sides.
        QVERIFY(
            holdsOnly(heldOf(withColumn("Year", [](int row) { return cat(1990 + row / 35); })), 245, 300));
        const Spec mixed = withColumn("when", [](int row) { return day(row * 77 % 300); });
        QVERIFY(heldOf(mixed) == heldOutRows(mixed, 300));
        QVERIFY(holdsOnly(heldOf(mixed.with("split", "last"s)), 240, 300));
    }

    void severalSeriesAreCutAtOneDate() {
        // The second series ends before the cut, and the others share the last 30 days.
        const auto after = [](int row) { return row < 120 ? row : (row < 180 ? row - 120 : row - 180); };
        for (const int way : {1, -1}) {
            const Spec data =
                withColumn("when", [&](int row) { return day(after(way > 0 ? row : 299 - row)); });
            const std::vector<bool> held = heldOf(data);
            for (int row = 0; row < 300; ++row) {
                QCOMPARE(held[row], after(way > 0 ? row : 299 - row) >= 90);
            }
            QCOMPARE(loaded(data).validation.labels.size(), 60U);
            VERIFY_CONTAINS(lines(inspected(data).notices), "runs in order several times over");
            QVERIFY(heldOf(withFirstReading(data)) == heldOutRows(data, 300));
        }
        const std::vector<bool> years =
            heldOf(withColumn("year", [](int row) { return cat(2000 + row % 10); }));
        for (int row = 0; row < 300; ++row) {
            QCOMPARE(years[row], row % 10 >= 8);
        }
        QVERIFY(heldOf(withColumn("date", [](int row) { return cat(43'000 + row % 10); })) == years);
        const Spec hours = withColumn("time", [](int row) { return cat(row % 24); });
        QVERIFY(heldOf(hours) == heldOutRows(hours, 300));
        // Most rows have the last date, so no cut by time would leave enough to train on.
        const Spec bunched = withColumn("when", [](int row) { return day(std::min(row % 100, 20)); });
        QVERIFY(heldOf(bunched) == heldOutRows(bunched, 300));
    }

    void datesAreReadAsPeopleWriteThem() {
        constexpr double march14 = 18'700 * secondsInDay;
        for (const char* cell : {"2021-03-14", "2021/3/14", "20210314", "14.03.2021", "14/3/21",
                                 "14 Mar 2021", "14-Mar-21", "March 14, 2021", "Sun, 14 Mar 2021"}) {
            QVERIFY2(cellTime(cell).dayFirst == march14, cell);
        }
        for (const char* cell : {"2021-03-14T15:30:00Z", "2021-03-14 15:30:00.000+01:00", "3/14/2021 3:30 PM",
                                 "20210314T153000"}) {
            QVERIFY2(cellTime(cell).monthFirst == march14 + 15.5 * 3600, cell);
        }
        QCOMPARE(cellTime("08:15").dayFirst, 8.25 * 3600);
        for (const char* cell : {"1.2.10", "2021-02-30", "May", "10-19", "2019-20", "25:61", "555-12-3456"}) {
            QVERIFY2(!cellTime(cell), cell);
        }
    }

    void aDateIsAFewNumbers() {
        const auto inputsAs = [&](const char* format) {
            const Spec data =
                withColumn("sold", [&](int row) { return row == 9 ? "" : day(row * 77 % 400, format); }, 300,
                           {{"validation", 0.0}});
            return std::get<std::vector<float>>(loaded(data).training.inputs);
        };
        const std::vector<float> inputs = inputsAs("yyyy-MM-dd");
        // The days that have passed, the season, the weekday, and the noise.
        QCOMPARE(inputs.size(), 6 * 300U);
        QVERIFY(std::abs(inputs[6] - inputs[0] - 77) < 1e-3F && inputs[3] == inputs[9] &&
                inputs[4] == inputs[10] && inputs[1] != inputs[7]);
        QVERIFY(std::ranges::all_of(inputs, [](float input) { return std::isfinite(input); }));
        for (const char* format : {"d/M/yyyy", "M/d/yy", "yyyyMMdd", "dd.MM.yyyy"}) {
            QVERIFY2(inputsAs(format) == inputs, format);
        }
    }

    void daysAndMonthsAreNotGuessed() {
        const Spec data =
            withColumn("sold", [](int row) { return cat(row * 5 % 12 + 1, "/", row % 7 + 1, "/2020"); });
        VERIFY_CONTAINS(refusal(data), "set dates to day_first or month_first");
        QCOMPARE(inspected(data.with("dates", "day_first"s)).columns[0].type, "date");
        VERIFY_CONTAINS(refusal(withColumn(
                            "sold", [](int row) { return day(row, row == 20 ? "M/d/yyyy" : "d/M/yyyy"); })),
                        "line 22: expected the day first");
        const Spec stray = withColumn("sold", [](int row) { return row == 0 ? "11:34" : day(row); });
        QCOMPARE(inspected(stray).columns[0].missing, 1);
        VERIFY_CONTAINS(lines(inspected(stray).notices), "\"11:34\" at line 2");
    }

    void lastRowsOfSumsAreLeftOut() {
        std::string body = "shop,a,b,price\n";
        for (int row = 0; row < 40; ++row) {
            body += cat(row % 2 == 0 ? "north," : "south,", row % 7, ",", row % 5 + 0.5, ",", 100 + row * row,
                        "\n");
        }
        for (const char* last : {",115,100,24540\n", "Total,115,100,\n", "All shops,115,100,24540\n",
                                 "Sum,115,100,24540\nAverage,2.88,2.5,613.5\n"}) {
            QVERIFY2(rowsIn(file(body + last)) == 40, last);
        }
        for (const char* last : {"north,115,2.5,700\n", "Total Recall,3,1.5,180\n", "south,3,2.5,614\n"}) {
            QVERIFY2(rowsIn(file(body + last)) == 41, last);
        }
        QCOMPARE(rowsIn(file(body + ",115,100,24540\n", {{"skip_totals", false}})), 41);
    }

    void spellingsAreOneCategory() {
        const Spec data = file("a,city\n1,São Paulo\n2,sa\u0303o  paulo\n3,São "
                               "Paulo\n4,SÃOPAULO.\n5,Ｏｓｌｏ\n6,Oslo\n7,1 2\n9,12\n",
                               {{"validation", 0.0}, {"predict", "classes"s}});
        QCOMPARE(classesOf(inspected(data)), "12 1, 1 2 1, Oslo 2, São Paulo 4");
        QCOMPARE(loaded(data).training.labels, (Labels{3, 3, 3, 3, 2, 2, 1, 0}));
        QCOMPARE(inspected(data.with("merge_spellings", false)).classes.size(), 7U);
    }

    void aTargetFarFromOneIsScaled() {
        const Spec prices = file("a,y\n1,100.5\n2,300.5\n", {{"validation", 0.0}});
        QCOMPARE(loaded(prices).training.values, (std::vector<float>{-1, 1}));
        QCOMPARE(loaded(prices).targetUnits, Numbers{100});
        QCOMPARE(loaded(prices.with("scale_target", false)).training.values[0], 100.5F);
        QCOMPARE(loaded(file("a,y\n1,0.5\n2,2.5\n", {{"validation", 0.0}})).training.values[1], 2.5F);
    }

    void aTableIsKnownByItsContent() {
        const std::vector<float> inputs{18, 3504, 15.5, 693, 9, 3436, 16, 3433};
        for (const char* text :
             {"18.0,3504,a\n15.5,693,b c\n9,3436,a\n16,3433,a\n",
              " 18.0  3504.\ta\n 15.5   693.\t\"b c\"\n  9    3436. \ta \r\n 16    3433.\ta",
              "mpg\tweight\ty\n18\t3504\ta\n15.5\t\t693\tb\n9\t3436\ta\n16\t3433\ta\n",
              "\"mpg\" \"weight\" \"y\"\n\"1\" 18 3504 \"a\"\n\"2\" 15.5 693 \"b\"\n\"3\" 9 3436 "
              "\"a\"\n\"4\" 16 3433 \"a\"\n"}) {
            const QString path = scratch_.write(QString("cars%1.data").arg(++files_), text);
            QCOMPARE(recognisedAs(path), "csv");
            const Strings ignored = text[0] == '"' ? Strings{"column 1"} : Strings();
            QCOMPARE(
                std::get<std::vector<float>>(
                    loaded(dataAt("csv", path, {{"validation", 0.0}, {"ignore", ignored}})).training.inputs),
                inputs);
        }
        QCOMPARE(recognisedAs(scratch_.write(
                     "poem.txt",
                     "Tell me, muse\nof that man, so ready\nat need, who wandered\nfar and wide, after\n")),
                 "text");
        QCOMPARE(recognisedAs(scratch_.write("run.yaml", "lr: 0.1\nsteps: 5\nwarmup: 2\n")), "(none)");
    }
};

LRLAB_SUITE(TableDefaultsTest)
#include "table_defaults_test.moc"
