#include "tests/core/data/reading.h"

#include <QRegularExpression>
#include <QStringEncoder>

using namespace lrlab;
using namespace lrlab::test;
using namespace std::string_literals;

using Floats = std::vector<float>;

class TableDataTest : public QObject {
    Q_OBJECT

    Scratch scratch_;
    int files_ = 0;

    static QString clean() {
        return "größe,city,weight,kind\n1.5,Köln,1200.25,cat\n-2.25,Oslo,,dog\n0.5,Köln,999.75,cat\n";
    }
    static QString german() { return clean().replace(',', ';').replace('.', ','); }

    Spec table(const QByteArray& bytes, Spec::Values fields = {}) {
        fields.try_emplace("validation", 0.0);
        return dataAt("csv", scratch_.write(QString("%1.csv").arg(++files_), bytes), std::move(fields));
    }
    static Floats inputsOf(const Spec& data) { return std::get<Floats>(loaded(data).training.inputs); }
    static QString columnsOf(const Spec& data) {
        Strings columns;
        for (const ColumnReport& column : inspected(data).columns) {
            columns.push_back(cat(column.name, " ", column.type, " ", column.role));
        }
        return QString::fromStdString(join(columns, ", "));
    }
    /// `row` has %1 for the row's number and %2 for that number modulo 3.
    static QByteArray numbered(const QByteArray& header, const QString& row, int count) {
        QByteArray text = header + '\n';
        for (int i = 0; i < count; ++i) {
            text +=
                QString(row).replace("%1", QString::number(i)).replace("%2", QString::number(i % 3)).toUtf8();
            text += '\n';
        }
        return text;
    }

private slots:
    void readsLikeACleanTable_data() {
        QTest::addColumn<QByteArray>("bytes");
        const auto utf16 = [](const QString& text, QStringConverter::Encoding order) -> QByteArray {
            return QStringEncoder(order, QStringConverter::Flag::WriteBom)(text);
        };
        QTest::newRow("clean") << clean().toUtf8();
        QTest::newRow("tabs") << clean().replace(',', '\t').toUtf8();
        QTest::newRow("semicolons and decimal commas") << german().toUtf8();
        QTest::newRow("thousands") << german().replace("1200", "1.200").toUtf8();
        QTest::newRow("quoted decimal commas")
            << clean().replace(QRegularExpression(R"((-?\d+)\.(\d+))"), R"("\1,\2")").toUtf8();
        QTest::newRow("byte-order mark") << "\xEF\xBB\xBF" + clean().replace("\n", "\r\n").toUtf8();
        QTest::newRow("UTF-16") << utf16(german().replace(';', '\t'), QStringConverter::Utf16LE);
        QTest::newRow("UTF-16, big-endian") << utf16(clean(), QStringConverter::Utf16BE);
        QTest::newRow("Windows-1252") << german().toLatin1();
        QTest::newRow("old Mac line ends") << clean().replace('\n', '\r').toUtf8();
        QTest::newRow("title rows") << ("Pets;;;\nExported 2024;;;\n;;;\n" + german()).toUtf8();
        QTest::newRow("a separator line") << ("sep=;\n" + german()).toUtf8();
        QTest::newRow("blank rows") << clean().replace("\n", "\n\n,,,\n").toUtf8();
        QTest::newRow("empty columns") << clean().replace("\n", ",,\n").toUtf8();
        QTest::newRow("padding") << clean().replace(",", " , ").toUtf8();
        QTest::newRow("quoted line breaks") << clean().replace("Oslo", "\"Oslo,\r\n\"\"N\"\"\"").toUtf8();
        QTest::newRow("a spelled gap") << clean().replace(",,", ",#N/A,").toUtf8();
        QTest::newRow("no last line end") << clean().trimmed().toUtf8();
    }
    void readsLikeACleanTable() {
        QFETCH(QByteArray, bytes);
        const Spec data = table(bytes);
        QCOMPARE(columnsOf(data),
                 "größe number input, city category input, weight number input, kind category target");
        QCOMPARE(classesOf(inspected(data)), "cat 2, dog 1");
        QCOMPARE(inputsOf(data), (Floats{1.5, 1, 0, 1200.25, -2.25, 0, 1, 1100, 0.5, 1, 0, 999.75}));
        QCOMPARE(loaded(data).training.labels, (Labels{0, 1, 0}));
    }

    void saysWhatItFilledInAndLeftOut() {
        const Inspection inspection = inspected(table(("Pets;;;\n" + german()).toLatin1()));
        QCOMPARE(inspection.format, (Strings{"semicolons", "decimal commas", "Windows-1252"}));
        VERIFY_CONTAINS(lines(inspection.notices), "Pets");
        VERIFY_CONTAINS(lines(inspection.notices), "training rows' mean in \"weight\" (1 cell)");
        VERIFY_CONTAINS(lines(inspection.notices), "\"kind\" is taken as the column to predict");
    }

    void refusesWithTheLineAndTheCause_data() {
        QTest::addColumn<QByteArray>("bytes");
        QTest::addColumn<QString>("cause");
        const QByteArray start = "a,b,y\n1,2,u\n3,4,v\n5,6,u\n";
        QTest::newRow("cut short") << start + "7,8" << "line 5: expected 3 cells, got 2";
        QTest::newRow("a cell too many") << start + "7,8,5,v\n" << "line 5: expected 3 cells, got 4";
        QTest::newRow("an open quote") << start + "7,8,\"v\n9,1,u\n" << "line 5: a quotation mark";
        QTest::newRow("after a quoted line break") << start + "7,8,\"v\nw\"\n9\n"
                                                   << "line 7: expected 3 cells";
        QTest::newRow("a word") << start + "7,8o,v\n" << R"(line 5: expected a number for "b", got "8o")";
        QTest::newRow("beyond a float") << start + "7,1e39,v\n" << R"(line 5: expected a number for "b")";
        QTest::newRow("no target") << start + "7,8,\n" << "line 5: the target \"y\" is missing";
        QTest::newRow("ambiguous") << "a;y\n1,234;u\n2,500;v\n"_qba << "line 2: \"1,234\" could be";
        QTest::newRow("one column") << "a\n1\n2\n"_qba << "got one column";
        QTest::newRow("one class") << "a,y\n1,u\n2,u\n"_qba << "got only \"u\"";
        QTest::newRow("only names") << "a,y\n"_qba << "no rows";
        QTest::newRow("empty") << ""_qba << "empty";
    }
    void refusesWithTheLineAndTheCause() {
        QFETCH(QByteArray, bytes);
        QFETCH(QString, cause);
        VERIFY_CONTAINS(refusal(table(bytes)), cause);
    }

    void aNamedEncodingGivesTheLetters() {
        const QByteArray polish = "a,y\n1,\xA3\xF3"
                                  "d\x9F\n2,Gda\xF1sk\n";
        QCOMPARE(classesOf(inspected(table(polish, {{"encoding", "Windows-1250"s}}))), "Gdańsk 1, Łódź 1");
        VERIFY_CONTAINS(refusal(table(polish, {{"encoding", "Polish"s}})), "encoding: unknown encoding");
    }

    void theUserSettlesWhatIsAmbiguous() {
        const QByteArray amounts = "a;y\n1,250;u\n2,500;v\n";
        QCOMPARE(inputsOf(table(amounts, {{"decimal", "comma"s}})), (Floats{1.25, 2.5}));
        QCOMPARE(inputsOf(table(amounts, {{"decimal", "point"s}})), (Floats{1250, 2500}));
        const QByteArray bare = "7,3,0.5\n1,2,0.25\n4,9,0.75\n";
        QCOMPARE(inputsOf(table(bare)), (Floats{7, 3, 1, 2, 4, 9}));
        QCOMPARE(inputsOf(table(bare, {{"header", "yes"s}})), (Floats{1, 2, 4, 9}));
        QCOMPARE(inputsOf(table("a y\n1 u\n2 v\n", {{"separator", "space"s}})), (Floats{1, 2}));
    }

    void aRowIsLeftOutOnlyWhenAsked() {
        const Spec data = table("a,y\n1,u\n2,\n3,v\n4,NA\n", {{"skip_unlabelled", true}});
        QCOMPARE(inputsOf(data), (Floats{1, 3}));
        VERIFY_CONTAINS(lines(inspected(data).notices), "left out 2 rows with no target, first at line 3");
    }

    void choosesAndCorrectsTheColumns() {
        const Spec data = table(numbered("id,Label,zone,note,size", "%1,k%2,%2,text %1,%1.5", 30));
        QCOMPARE(columnsOf(data), "id number ignored, Label category target, zone number input, "
                                  "note category ignored, size number input");
        VERIFY_CONTAINS(lines(inspected(data).notices), "left out \"id\" as an id");
        const Spec corrected = data.with("target", "size"s)
                                   .with("numbers", Strings{"id"})
                                   .with("categories", Strings{"zone"})
                                   .with("ignore", Strings{"Label", "note"});
        QCOMPARE(columnsOf(corrected), "id number input, Label category ignored, zone category input, "
                                       "note category ignored, size number target");
        QCOMPARE(inspected(corrected).info.input, Shape{4});
        VERIFY_CONTAINS(refusal(data.with("target", "sise"s)), "did you mean \"size\"");
        VERIFY_CONTAINS(refusal(data.with("target", "note"s)), "nearly as many values as rows");
    }

    void predictsClassesOrNumbers() {
        const Spec few = table(numbered("a,y", "%1.5,1%2", 12));
        QCOMPARE(classesOf(inspected(few)), "10 4, 11 4, 12 4");
        QCOMPARE(loaded(few.with("predict", "numbers"s).with("scale_target", false)).training.values.at(2),
                 12.F);
        QVERIFY(inspected(table(numbered("a,y", "%2,%1", 40))).info.targets == Targets::Numbers);
        QCOMPARE(loaded(table("a,y\n1,100.5\n2,300.5\n", {{"scale_target", true}})).training.values,
                 (Floats{-1, 1}));
        QCOMPARE(classesOf(inspected(table("a,y\n1,10\n2,9\n3,9.0\n"))), "9 2, 10 1");
    }

    void readsSharesMoneyAndMissingCategories() {
        QCOMPARE(inputsOf(table("a,b,c,y\n50%,\"$1,200.50\",p,u\n25%,($3.00),,v\n")),
                 (Floats{0.5, 1200.5, 1, 0, 0.25, -3, 0, 1}));
    }

    void tellsOfSpellingsThatItMerged() {
        const Spec data = table("a,kind,id\n1,big cat,1\n2,big\u00a0cat,2\n3,Big Cat.,3\n4,dog,4\n");
        QCOMPARE(classesOf(inspected(data)), "big cat 3, dog 1");
        VERIFY_CONTAINS(lines(inspected(data).notices),
                        R"(merged, such as "big cat" and "Big Cat." in "kind")");
    }

    void theHeldOutRowsTeachNothing() {
        const Spec data = table(numbered("a,y", "%1,k%2", 9) + ",k0\n" + ",k1\n",
                                {{"validation", 0.4}, {"numbers", Strings{"a"}}, {"equal_rows", "apart"s}});
        const LoadedData rows = loaded(data);
        QCOMPARE(rows.validation.labels.size(), 4U);
        const std::vector<bool> held = heldOutRows(data, 11);
        float sum = 0;
        float count = 0;
        for (int row = 0; row < 9; ++row) {
            sum += held[row] ? 0 : static_cast<float>(row);
            count += held[row] ? 0.F : 1.F;
        }
        QVERIFY(sum / count != 4);
        QCOMPARE(std::get<Floats>((held[10] ? rows.validation : rows.training).inputs).back(), sum / count);
    }

    void readsALongTableWholeAndCanBeCancelled() {
        const Spec data =
            table(numbered("a,b,y", "%1,\"two\nlines %2\",k%2", 8000), {{"numbers", Strings{"a"}}});
        const Floats inputs = inputsOf(data);
        QCOMPARE(inputs.size(), 4 * 8000U);
        for (std::size_t row = 0; row < 8000; ++row) {
            QVERIFY(inputs[4 * row] == static_cast<float>(row) && inputs[4 * row + 1 + row % 3] == 1);
        }
        QCOMPARE(cancellingFault(data), "");
    }

    void isRecognisedByItsEnding() {
        QCOMPARE(recognisedAs(scratch_.write("pets.TSV", "a\ty\n")), "csv");
        QCOMPARE(recognisedAs(scratch_.write("pets.xlsx", "PK")), "(none)");
    }
};

LRLAB_SUITE(TableDataTest)
#include "table_data_test.moc"
