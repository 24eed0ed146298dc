#include "tests/core/data/reading.h"

#include <QDir>

using namespace lrlab;
using namespace lrlab::test;
using namespace std::string_literals;

/// The images are written by make_cases.py.
class ImagesDataTest : public QObject {
    Q_OBJECT

    std::optional<Scratch> scratch_;

    static QByteArray image(const QString& name) { return contentsOf("tests/cases/formats/images/" + name); }
    Spec folder(Spec::Values fields = {}) const {
        return dataAt("images", scratch_->path(), std::move(fields));
    }
    void put(const QStringList& names) const {
        for (const QString& name : names) {
            scratch_->write(name, image("grey.png"));
        }
    }
    /// Two classes, each of this one image.
    Spec twice(const QByteArray& bytes, Spec::Values fields = {}) const {
        scratch_->write("a/1.png", bytes);
        scratch_->write("b/1.png", bytes);
        return folder(std::move(fields)).with("validation", 0.0);
    }
    static Numbers firstOfTwo(const Spec& spec) {
        const Bytes pixels = bytesOf(loaded(spec).training);
        return {pixels.begin(), pixels.begin() + std::ssize(pixels) / 2};
    }
    static Numbers planesOf(const QString& name) {
        const QByteArray planes = image(name + ".rgb");
        const Bytes pixels(planes.begin(), planes.end());
        return {pixels.begin(), pixels.end()};
    }

private slots:
    void init() { scratch_.emplace(); }

    void pixelsAreThoseThatPillowReads_data() {
        QTest::addColumn<QString>("name");
        for (const QFileInfo& planes : QDir("tests/cases/formats/images").entryInfoList({"*.rgb"})) {
            QTest::newRow(qPrintable(planes.completeBaseName())) << planes.completeBaseName();
        }
    }
    void pixelsAreThoseThatPillowReads() {
        QFETCH(QString, name);
        const Spec spec = twice(image(name), {{"colour", "colour"s}});
        // Builds of libjpeg round differently.
        QCOMPARE(difference(firstOfTwo(spec), planesOf(name), 0, name.endsWith("jpg") ? 2 : 0), "");
        const bool onItsSide = name.startsWith("turned") && name > "turned-5";
        QCOMPARE(inspected(spec).info.input, (onItsSide ? Shape{3, 8, 6} : Shape{3, 6, 8}));
    }

    void aFewCorruptImagesAreLeftOut() {
        put({"a/1.png", "a/2.png", "a/3.png", "b/1.png", "b/2.png", "b/3.png"});
        scratch_->write("a/0.png", "<html>");
        // Its header is sound.
        scratch_->write("b/4.png", image("colour.png").chopped(30));
        const Inspection found = inspected(folder());
        QCOMPARE(classesOf(found), "a 3, b 3");
        QCOMPARE(found.unreadable.size(), 2U);
        VERIFY_CONTAINS(lines(found.notices), "left out 2 images that cannot be read: a/0.png and b/4.png");
        QCOMPARE(loaded(folder({{"validation", 0.0}})).training.labels, (Labels{0, 0, 0, 1, 1, 1}));
        VERIFY_CONTAINS(refusal(folder({{"skip_corrupt", false}})), "0.png is neither");
        scratch_->write("a/5.png", "<html>");
        scratch_->write("a/6.png", "<html>");
        VERIFY_CONTAINS(refusal(folder()), "too many to leave out");
    }

    void colourIsKeptWhereAnyImageHasIt() {
        for (const char* name : {"grey.png", "grey-palette.png", "grey-alpha.png", "deep.png", "grey.jpg"}) {
            QCOMPARE(inspected(twice(image(name))).info.input[0], 1);
        }
        scratch_->write("b/2.png", image("palette.png"));
        const Inspection mixed = inspected(folder({{"validation", 0.0}}));
        QCOMPARE(lines(mixed.format), "PNG and JPEG\n6 × 8 in colour\nnothing validates");
        QCOMPARE(lines(mixed.notices),
                 "converted 2 images from grey to colour\nlaid 1 image with transparency on white");
    }

    void colourTurnsToLuma() {
        Numbers wanted = planesOf("grey.png");
        wanted.resize(48);
        QCOMPARE(difference(firstOfTwo(twice(image("colour.png"), {{"colour", "grey"s}})), wanted, 0, 1), "");
    }

    void scalingAveragesTheMiddleSquare() {
        // Red is 30 times the column, so 1 to 6 of the columns 0 to 7 give these in four stretches of 1.5.
        Numbers red = firstOfTwo(twice(image("colour.png"), {{"size", 4.0}}));
        red.resize(4);
        QCOMPARE(red, (Numbers{40, 80, 130, 170}));
        // 192 by 128, with the shade x + y / 2.
        for (const char* name : {"large.png", "large.jpg"}) {
            const Numbers means = firstOfTwo(twice(image(name), {{"size", 2.0}}));
            QCOMPARE(difference(means, {79, 143, 111, 175}, 0, 1), "");
        }
    }

    void aSizeIsChosenForLargeOrUnlikeImages() {
        const Inspection large = inspected(twice(image("large.png")));
        QCOMPARE(large.info.input, (Shape{1, 64, 64}));
        VERIFY_CONTAINS(lines(large.notices), "scaled 2 images to 64 × 64");
        QCOMPARE(inspected(twice(image("large.png"), {{"size", 200.0}})).samples.at(0).shape,
                 (Shape{1, 96, 96}));
        put({"a/1.png", "a/2.png"});
        QCOMPARE(inspected(folder()).info.input, (Shape{1, 32, 32}));
    }

    void classesAreSortedAndStraysAreCounted() {
        put({"train/1.png", "car/2.JPG", "car/old/1.jpeg", "car/.3.png", "car/Thumbs.db", ".git/1.png",
             "__MACOSX/car/1.png", "car/a.gif", "train/b.txt", "cover.png", "bus/.DS_Store"});
        const Spec spec = folder({{"validation", 0.0}});
        QCOMPARE(classesOf(inspected(spec)), "car 2, train 1");
        QCOMPARE(loaded(spec).training.labels, (Labels{0, 0, 1}));
        QCOMPARE(lines(inspected(spec).notices),
                 "left out 2 files not named as PNG or JPEG, such as car/a.gif\n"
                 "left out 1 file in no class's folder: cover.png\nleft out 1 folder with no image: bus");
        QCOMPARE(recognisedAs(scratch_->path()), "images");
    }

    void aValidationFolderValidates() {
        put({"Train/cat/1.png", "Train/cat/2.png", "Train/dog/1.png", "test/unknown/1.png"});
        QCOMPARE(lines(inspected(folder({{"validation", 0.0}})).notices),
                 "left out 1 folder not used to train or validate: test");
        put({"valid/dog/1.png", "valid/ant/1.png"});
        const Inspection found = inspected(folder());
        QCOMPARE(classesOf(found), "ant 1, cat 2, dog 2");
        VERIFY_CONTAINS(lines(found.format), "the folder valid validates");
        VERIFY_CONTAINS(lines(found.notices), "no row trains the class \"ant\"");
        QCOMPARE(loaded(folder()).training.labels, (Labels{1, 1, 2}));
        QCOMPARE(loaded(folder()).validation.labels, (Labels{0, 2}));
    }

    void refusesFoldersWithoutTwoClasses() {
        put({"1.png"});
        VERIFY_CONTAINS(refusal(folder()), "has no folder of PNG or JPEG files");
        put({"cat/1.png", "cat/2.png"});
        VERIFY_CONTAINS(refusal(folder()), "has only the class \"cat\"");
        VERIFY_CONTAINS(refusal(dataAt("images", scratch_->filePath("gone"))), "gone cannot be read");
    }

    void refusesDamagedImages() {
        const QByteArray png = image("colour.png");
        const QByteArray jpeg = image("large.jpg");
        VERIFY_CONTAINS(refusal(twice("")), "a/1.png is empty");
        VERIFY_CONTAINS(refusal(twice("<html>")), "a/1.png is neither a PNG nor a JPEG");
        for (const QByteArray& whole : {png, jpeg, image("progressive.jpg")}) {
            VERIFY_CONTAINS(refusal(twice(whole.left(20))), "a/1.png is cut short");
            VERIFY_CONTAINS(refusal(twice(whole.chopped(20))), "a/1.png is cut short");
        }
        VERIFY_CONTAINS(refusal(twice(QByteArray(png).replace(50, 4, "oops"))), "a/1.png is damaged: ");
        VERIFY_CONTAINS(refusal(twice(jpeg.chopped(100) + "\xFF\xD9")), "a/1.png is damaged: ");
    }

    void refusesHeadersThatPromiseTooMuch() {
        const QByteArray jpeg = image("grey.jpg");
        const auto claiming = [&](const char* sides) {
            return twice(QByteArray(jpeg).replace(jpeg.indexOf("\xFF\xC0") + 5, 4, sides));
        };
        VERIFY_CONTAINS(refusal(claiming("\xEA\x60\xEA\x60")), "has 60,000 × 60,000 pixels, over the limit");
        VERIFY_CONTAINS(refusal(claiming("\x27\x10\x27\x10")),
                        "is cut short: its header promises 10,000 × 10,000");
        VERIFY_CONTAINS(refusal(twice(image("overstated.png"))),
                        "is cut short: its header promises 9,000 × 9,000");
        const QByteArray progressive = image("progressive.jpg").chopped(2);
        const qsizetype table = progressive.indexOf("\xFF\xC4");
        const QByteArray firstScan =
            progressive.mid(table, progressive.indexOf("\xFF\xC4", progressive.indexOf("\xFF\xDA")) - table);
        VERIFY_CONTAINS(refusal(twice(progressive + firstScan.repeated(300) + "\xFF\xD9")),
                        "more than 200 progressive");
    }

    void anImageThatIsCutShortIsFoundBeforeTraining() {
        for (int i = 10; i < 30; ++i) {
            put({QString("a/%1.png").arg(i), QString("b/%1.png").arg(i)});
        }
        scratch_->write("b/30.png", image("grey.png").chopped(20));
        QCOMPARE(inspected(folder()).samples.size(), 16);
        QCOMPARE(inspected(folder()).unreadable.size(), 1);
        VERIFY_CONTAINS(refusal(folder().with("skip_corrupt", false)), "b/30.png is cut short");
    }

    void canBeCancelledInsideADecoder() {
        for (const char* name : {"colour.png", "colour.jpg", "progressive.jpg"}) {
            QCOMPARE(cancellingFault(twice(image(name))), "");
        }
    }
};

LRLAB_SUITE(ImagesDataTest)
#include "images_data_test.moc"
