#include "core/data/first_reading.h"
#include "tests/core/data/reading.h"

#include <numeric>

using namespace lrlab;
using namespace lrlab::test;
using namespace std::string_literals;

using Floats = std::vector<float>;

/// The archives are written by make_cases.py.
class NpzDataTest : public QObject {
    Q_OBJECT

    Scratch scratch_;

    static QString pathOf(const QString& name) {
        return QFileInfo("tests/cases/formats/" + name).absoluteFilePath();
    }
    static Spec archive(const QString& name, Spec::Values fields = {}) {
        fields.try_emplace("validation", 0.0);
        return dataAt("npz", pathOf(name + ".npz"), std::move(fields));
    }
    static Floats floatsOf(const Rows& rows) { return std::get<Floats>(rows.inputs); }
    static Floats typed(const std::string& name) {
        return floatsOf(loaded(archive("types", {{"inputs", name}})).training);
    }
    static Spec predicting(const std::string& name, const std::string& as = "auto") {
        return archive("targets", {{"target", name}, {"predict", as}});
    }
    static Spec laidOut(const std::string& name, const std::string& as = "auto") {
        return archive("layouts", {{"inputs", name}, {"layout", as}});
    }
    QString refusalOfBytes(const QByteArray& bytes) const {
        return refusal(dataAt("npz", scratch_.write("a.npz", bytes)));
    }

private slots:
    void readsEachTypeInEitherByteOrder() {
        for (const char* order : {"little_", "big_"}) {
            for (const char* code : {"i1", "i2", "i4", "i8", "u2", "u4", "u8", "f2", "f4", "f8"}) {
                QCOMPARE(typed(cat(order, code)), (Floats{code[0] == 'u' ? 100.F : -100.F, 1, 2, 3, 4, 100}));
            }
        }
        QCOMPARE(typed("bools"), (Floats{0, 0, 0, 1, 1, 1}));
        QCOMPARE(typed("halves"), (Floats{0x1p-24F, -0.3330078125F, 65504, 0, 1, 2}));
        QCOMPARE(typed("fortran"), (Floats{-100, 1, 2, 3, 4, 100}));
    }

    void readsLabelsThatAreText() {
        for (const char* name : {"names", "big_names"}) {
            const Spec spec = archive("types", {{"inputs", "fortran"s}, {"target", std::string(name)}});
            QCOMPARE(classesOf(inspected(spec)), "zèbre 2, 猫 1");
        }
        const Spec spec = archive("types", {{"inputs", "fortran"s}, {"target", "byte_names"s}});
        QCOMPARE(classesOf(inspected(spec)), "cat 1, dog 1, ox 1");
        QCOMPARE(loaded(spec).training.labels, (Labels{1, 2, 0}));
        VERIFY_CONTAINS(refusal(spec.with("predict", "numbers"s)), "predict: \"byte_names\" holds text");
    }

    void findsTheArraysByTheirUsualNames() {
        for (const char* name : {"unnamed", "unusual", "versions"}) {
            const LoadedData data = loaded(archive(name));
            QCOMPARE(floatsOf(data.training), (Floats{0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11}));
            QCOMPARE(data.training.labels, (Labels{0, 1, 0, 1, 0, 1}));
        }
        QVERIFY(inspected(archive("unnamed")).notices.empty());
        VERIFY_CONTAINS(lines(inspected(archive("unusual")).notices), "took the largest array, \"readings\"");
        VERIFY_CONTAINS(refusal(archive("targets")), "target: cannot tell which array");
        VERIFY_CONTAINS(refusal(predicting("price")), "did you mean \"prices\"");
        VERIFY_CONTAINS(refusal(archive("keras", {{"inputs", "y_test"s}, {"target", "y_test"s}})), "already");
    }

    void itsOwnTestPartValidates() {
        const LoadedData keras = loaded(archive("keras"));
        QCOMPARE(floatsOf(keras.training).size(), 8);
        QCOMPARE(floatsOf(keras.validation), (Floats{8, 9, 10, 11}));
        QCOMPARE(keras.validation.labels, (Labels{0, 1}));
        QCOMPARE(floatsOf(loaded(archive("medmnist")).validation), (Floats{10, 11}));
        const Inspection found = inspected(archive("medmnist"));
        QCOMPARE(lines(found.format), "float64\nval_images validates");
        QCOMPARE(lines(found.notices), "no rows are held out, since val_images validates\n"
                                       "left out 2 arrays: \"test_images\", \"test_labels\"");
    }

    void heldOutRowsKeepTheirTargets() {
        const Spec spec = predicting("pairs").with("validation", 0.25).with("scale_target", false);
        QCOMPARE(inspected(spec).info, (DataInfo{45, 15, {1}, 2, Targets::Numbers}));
        const LoadedData data = loaded(spec);
        QSet<float> seen;
        for (const Rows& part : {data.training, data.validation}) {
            Floats wanted;
            for (const float input : floatsOf(part)) {
                wanted.insert(wanted.end(), {input, -input});
                seen += input;
            }
            QCOMPARE(part.values, wanted);
        }
        QCOMPARE(seen.size(), 60);
    }

    void equalRowsStayOnOneSide() {
        // Fifty rows three times over, with a hundredth of its number as each one's target.
        const auto heldOf = [](const Spec& spec) {
            std::vector<bool> held(150);
            const LoadedData data = loaded(spec);
            for (const float target : data.validation.values) {
                held.at(std::lround(100 * target)) = true;
            }
            return held;
        };
        const Spec copies = archive("copies", {{"validation", 0.2}});
        for (const Spec& spec : {copies, copies.with("inputs", "fortran"s)}) {
            const std::vector<bool> held = heldOf(spec);
            QCOMPARE(std::ranges::count(held, true), 30);
            QVERIFY(std::equal(held.begin() + 50, held.end(), held.begin()));
        }
        VERIFY_CONTAINS(lines(inspected(copies).notices), "100 rows have the inputs of an earlier one");
        QVERIFY(heldOf(withFirstReading(copies)) == heldOutRows(copies, 150));
        QVERIFY(heldOf(copies.with("inputs", "kinds"s)) == heldOutRows(copies, 150));
    }

    void listsTheArrays() {
        const Inspection found = inspected(archive("medmnist"));
        Strings columns;
        for (const ColumnReport& one : found.columns) {
            columns.push_back(cat(one.name, " ", one.role, " ", one.type, " ", join(one.examples, " ")));
        }
        columns.resize(3);
        QCOMPARE(lines(columns), "train_images input number float64 3 × 2\n"
                                 "train_labels target category int64 3 × 1\n"
                                 "test_images ignored number float64 2 × 2");
        QCOMPARE(found.target, "train_labels");
        QCOMPARE(found.columns[0].mean, 2.5);
        QCOMPARE(found.columns[0].deviation, std::sqrt(35.0 / 12));
    }

    void tellsClassesFromNumbers() {
        QCOMPARE(classesOf(inspected(predicting("column"))), "0 20, 1 20, 2 20");
        QCOMPARE(loaded(predicting("one_hot")).training.labels, loaded(predicting("column")).training.labels);
        QCOMPARE(classesOf(inspected(predicting("signs"))), "-1 30, 1 30");
        QCOMPARE(inspected(predicting("from_one")).info.classes, 26);
        QCOMPARE(loaded(predicting("from_one")).training.labels[25], 25);
        VERIFY_CONTAINS(lines(inspected(predicting("from_one")).notices),
                        "1 to 26 are the model's outputs 0 to 25");
        QCOMPARE(loaded(predicting("prices").with("scale_target", false)).training.values[59], 59000);
        QVERIFY(std::abs(loaded(predicting("prices")).training.values[59] - 29.5 / std::sqrt(3599.0 / 12)) <
                1e-5);
        VERIFY_CONTAINS(lines(inspected(predicting("prices")).notices), "in \"prices\" for amounts");
        QCOMPARE(inspected(predicting("labels_apart")).info.classes, 30);
        QCOMPARE(loaded(predicting("halves").with("scale_target", false)).training.values[3], 1.5);

        QCOMPARE(inspected(predicting("prices", "classes")).info, (DataInfo{60, 0, {1}, 60}));
        QCOMPARE(inspected(predicting("one_hot", "numbers")).info,
                 (DataInfo{60, 0, {1}, 3, Targets::Numbers}));
        VERIFY_CONTAINS(refusal(predicting("pairs", "classes")), "row 0 of \"pairs\"");
        VERIFY_CONTAINS(refusal(predicting("same")), "has only the class \"0\"");
        VERIFY_CONTAINS(refusal(predicting("ids")), "labels too large to tell apart");
    }

    void imagesComeOutChannelsFirst() {
        Bytes wanted(180);
        std::iota(wanted.begin(), wanted.end(), 0);
        for (const auto& [spec, input] :
             std::initializer_list<std::pair<Spec, Shape>>{{laidOut("first"), {3, 5, 6}},
                                                           {laidOut("last"), {3, 5, 6}},
                                                           {laidOut("fortran_last"), {3, 5, 6}},
                                                           {laidOut("grey"), {1, 15, 6}},
                                                           {laidOut("first", "flat"), {90}},
                                                           {laidOut("volumes"), {90}},
                                                           {laidOut("unclear"), {3, 10, 3}}}) {
            QCOMPARE(inspected(spec).info.input, input);
            QCOMPARE(bytesOf(loaded(spec).training), wanted);
        }
        VERIFY_CONTAINS(lines(inspected(laidOut("unclear")).notices),
                        "guessed that the images of 3 × 10 × 3");
        QCOMPARE(bytesOf(loaded(laidOut("unclear", "channels_last")).training)[1], 3);
        QCOMPARE(inspected(laidOut("last", "channels_first")).info.input, (Shape{5, 6, 3}));
    }

    void samplesAreSmallAndSpanTheShades() {
        const SampleImage second = inspected(laidOut("last")).samples.at(1);
        QCOMPARE(second.label, "1");
        QCOMPARE(second.pixels.substr(0, 3), "Z[\\");
        const std::string ofFloats = inspected(laidOut("floats")).samples.at(0).pixels;
        QCOMPARE(std::string({ofFloats.front(), ofFloats.back()}), "\0\xFF"s);
        QCOMPARE(inspected(laidOut("wide")).samples.at(0).shape, (Shape{1, 5, 96}));
    }

    void refusesArraysThatCannotTrain() {
        for (const auto& [name, cause] :
             std::map<std::string, QString>{{"objects", "\"objects\" that holds pickled Python objects"},
                                            {"complex", "\"complex\" that holds another type"},
                                            {"records", "\"records\" that holds another type"},
                                            {"names", "\"names\" that holds text"},
                                            {"nan", "\"nan\" that holds nan in row 2"},
                                            {"fortran_inf", "\"fortran_inf\" that holds inf in row 0"},
                                            {"huge", "\"huge\" that holds 1e+300 in row 1"},
                                            {"scalar", "\"scalar\" that is a single value"},
                                            {"empty", "\"empty\" that is empty"},
                                            {"short", "\"y\" that has 3 rows, and \"short\" has 2"}}) {
            VERIFY_CONTAINS(refusal(archive("types", {{"inputs", name}})), "types.npz has an array " + cause);
        }
    }

    void refusesDamagedFiles() {
        const QByteArray whole = contentsOf(pathOf("unnamed.npz"));
        const auto changed = [&](const char* from, const char* to) {
            return QByteArray(whole).replace(from, to);
        };
        VERIFY_CONTAINS(refusalOfBytes(""), "a.npz is empty");
        VERIFY_CONTAINS(refusalOfBytes("x,y\n1,2\n"), "a.npz is not a zip archive");
        VERIFY_CONTAINS(refusalOfBytes(whole.left(300)), "a.npz is cut short or damaged");
        VERIFY_CONTAINS(refusalOfBytes(changed("\x26\x40", "\x27\x40")),
                        "\"arr_0\" that is damaged: CRC error");
        VERIFY_CONTAINS(refusalOfBytes(changed("(6, 2)", "(6, 1)")), "holds more than its header says");
        VERIFY_CONTAINS(refusalOfBytes(changed("(6, 2)", "(6,-2)")), "has a damaged header");
        VERIFY_CONTAINS(refusalOfBytes(changed("NUMPY\1", "NUMPY\4")), "is not in version 1, 2 or 3");
        VERIFY_CONTAINS(refusalOfBytes(changed(".npy", ".txt")), "holds no NumPy array");
        VERIFY_CONTAINS(refusal(archive("overstated")),
                        "is cut short: its header promises 1,000,000,000,000 ×");
        VERIFY_CONTAINS(refusal(dataAt("npz", pathOf("single.npy"))),
                        "is one array; save the inputs and targets");
    }

    void isRecognisedAndCanBeCancelled() {
        QCOMPARE(recognisedAs(pathOf("keras.npz")), "npz");
        QCOMPARE(cancellingFault(archive("keras")), "");
    }
};

LRLAB_SUITE(NpzDataTest)
#include "npz_data_test.moc"
