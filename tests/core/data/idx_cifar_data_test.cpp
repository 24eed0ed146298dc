#include "tests/core/data/reading.h"

using namespace lrlab;
using namespace lrlab::test;

class IdxCifarDataTest : public QObject {
    Q_OBJECT

    std::optional<Scratch> scratch_;

    Spec at(const char* source, const QString& name = {}) const {
        return dataAt(source, scratch_->filePath(name));
    }
    QString gzip(const QString& path) const {
        return runProgram("gzip", {path}).code == 0 ? path + ".gz" : "(gzip failed)";
    }
    void putMnist(const QString& prefix, const QString& test = "t10k") const {
        scratch_->write(prefix + "train-images-idx3-ubyte", idx({3, 1, 2}, "abcdef"));
        scratch_->write(prefix + "train-labels-idx1-ubyte", idx({3}, "\2\1\2"));
        gzip(scratch_->write(prefix + test + "-images.idx3-ubyte", idx({1, 1, 2}, "gh")));
        gzip(scratch_->write(prefix + test + "-labels.idx1-ubyte", idx({1}, "\1")));
    }
    /// Its red plane is all `shade`, and green and blue are one and two brighter.
    static QByteArray record(const QByteArray& labels, char shade) {
        return labels + QByteArray(1024, shade) + QByteArray(1024, static_cast<char>(shade + 1)) +
               QByteArray(1024, static_cast<char>(shade + 2));
    }
    void putCifar(const QString& prefix) const {
        scratch_->write(prefix + "data_batch_1.bin", record("\3", 10) + record("\1", 20));
        scratch_->write(prefix + "data_batch_2.bin", record("\11", 30));
        scratch_->write(prefix + "test_batch.bin", record("\3", 40));
        scratch_->write(prefix + "batches.meta.txt", "a\r\nb\nc\nd\ne\nf\ng\nh\ni\nj\n\n");
    }

private slots:
    void init() { scratch_.emplace(); }

    void idxIsReadFromItsFolderOrAnyOfItsFiles() {
        putMnist("raw/");
        for (const char* name : {"", "raw", "raw/train-labels-idx1-ubyte", "raw/t10k-images.idx3-ubyte.gz"}) {
            QCOMPARE(recognisedAs(scratch_->filePath(name)), "idx");
            const LoadedData data = loaded(at("idx", name));
            QCOMPARE(bytesOf(data.training), (Bytes{'a', 'b', 'c', 'd', 'e', 'f'}));
            QCOMPARE(data.training.labels, (Labels{1, 0, 1}));
            QCOMPARE(bytesOf(data.validation), (Bytes{'g', 'h'}));
            QCOMPARE(data.validation.labels, Labels{0});
        }
        const Inspection found = inspected(at("idx"));
        QCOMPARE(found.info, (DataInfo{3, 1, {1, 1, 2}, 2}));
        QCOMPARE(classesOf(found), "1 2, 2 2");
        QCOMPARE(lines(found.format), "IDX\n1 × 2 in grey\nthe test file validates");
        QCOMPARE(lines(found.notices), "the labels from 1 to 2 are the model's outputs 0 to 1");
        QCOMPARE(cancellingFault(at("idx")), "");
    }

    void aFileChoosesAmongTheSetsOfAFolder() {
        putMnist("emnist-digits-", "test");
        scratch_->write("emnist-letters-train-images-idx3-ubyte", idx({5, 1, 1}, "abcde"));
        scratch_->write("emnist-letters-train-labels-idx1-ubyte", idx({5}, "\1\2\3\1\2"));
        VERIFY_CONTAINS(lines(inspected(at("idx")).notices),
                        "took emnist-digits-train-images-idx3-ubyte of the 2");
        const Inspection letters = inspected(at("idx", "emnist-letters-train-labels-idx1-ubyte"));
        QCOMPARE(letters.info, (DataInfo{4, 1, {1, 1, 1}, 3}));
        VERIFY_CONTAINS(lines(letters.format), "random rows validate");
    }

    void samplesAreSpreadOverTheClasses() {
        QByteArray labels;
        for (char row = 0; row < 64; ++row) {
            labels += static_cast<char>(row / 2);
        }
        scratch_->write("images-idx3-ubyte", idx({64, 1, 1}, labels));
        scratch_->write("labels-idx1-ubyte", idx({64}, labels));
        Strings shown;
        for (const SampleImage& sample : inspected(at("idx")).samples) {
            QCOMPARE(cat(int{sample.pixels.at(0)}), sample.label);
            shown.push_back(sample.label);
        }
        QCOMPARE(join(shown, " "), "0 2 4 6 8 10 12 14 16 18 20 22 24 26 28 30");
    }

    void aRememberedInspectionFollowsTheSiblings() {
        putMnist("");
        const Spec spec = at("idx", "train-images-idx3-ubyte");
        QCOMPARE(inspectionOf(spec), inspectionOf(spec));
        scratch_->write("t10k-images-idx3-ubyte", idx({2, 1, 2}, "ghij"));
        scratch_->write("t10k-labels-idx1-ubyte", idx({2}, "\1\1"));
        QCOMPARE(inspectionOf(spec)->info.validationRows, 2);
    }

    void refusesFaultyIdx() {
        VERIFY_CONTAINS(refusal(at("idx")), "is not a folder with IDX files");
        VERIFY_CONTAINS(refusal(at("idx", "gone")), "gone cannot be read: No such file");
        const auto withImages = [&](const QByteArray& bytes) {
            scratch_->write("train-images-idx3-ubyte", bytes);
            return refusal(at("idx"));
        };
        VERIFY_CONTAINS(withImages(idx({1, 1, 1}, "a")),
                        "train-images-idx3-ubyte has no file of labels beside it");
        putMnist("");
        VERIFY_CONTAINS(withImages("<html>"), "train-images-idx3-ubyte is not an IDX file");
        VERIFY_CONTAINS(withImages(idx({3, 1, 2}, "abcde")), "train-images-idx3-ubyte is cut short");
        VERIFY_CONTAINS(withImages(idx({99, 99, 99}, "")), "is cut short: its header promises");
        VERIFY_CONTAINS(withImages(idx({3, 1, 2}, "abcdefg")), "holds more than its header says");
        VERIFY_CONTAINS(withImages(idx({2, 1, 2}, "abcd")),
                        "train-labels-idx1-ubyte has 3 labels for 2 images");
        VERIFY_CONTAINS(withImages(idx({3, 2, 1}, "abcdef")),
                        "has images of 1 × 2, and the training images are 2 × 1");
        const QByteArray zipped = contentsOf(gzip(scratch_->write("other", idx({3, 1, 2}, "abcdef"))));
        VERIFY_CONTAINS(withImages(zipped.chopped(3)), "train-images-idx3-ubyte is damaged");
    }

    void cifarIsReadFromItsFolderOrAnyOfItsFiles() {
        putCifar("cifar-10-batches-bin/");
        const QByteArray pixels = record("", 10) + record("", 20) + record("", 30);
        for (const char* name : {"", "cifar-10-batches-bin", "cifar-10-batches-bin/data_batch_2.bin",
                                 "cifar-10-batches-bin/batches.meta.txt"}) {
            QCOMPARE(recognisedAs(scratch_->filePath(name)), "cifar");
            const LoadedData data = loaded(at("cifar", name));
            QCOMPARE(bytesOf(data.training), Bytes(pixels.begin(), pixels.end()));
            QCOMPARE(data.training.labels, (Labels{3, 1, 9}));
            QCOMPARE(bytesOf(data.validation).back(), 42);
        }
        const Inspection found = inspected(at("cifar"));
        QCOMPARE(found.info, (DataInfo{3, 1, {3, 32, 32}, 10}));
        QCOMPARE(classesOf(found), "a 0, b 1, c 0, d 2, e 0, f 0, g 0, h 0, i 0, j 1");
        QCOMPARE(found.samples.at(0).pixels, record("", 20).toStdString());
        VERIFY_CONTAINS(lines(found.notices), "the folder lacks data_batch_3.bin, data_batch_4.bin");
        VERIFY_CONTAINS(lines(found.notices), "data_batch_1.bin holds 2 images, and CIFAR-10's holds 10,000");
        QCOMPARE(cancellingFault(at("cifar")), "");
    }

    void cifar100HasFineAndCoarseClasses() {
        QCOMPARE(recognisedAs(scratch_->write("train.bin", "tokens of a text")), "(none)");
        QCOMPARE(recognisedAs(scratch_->write("train.bin", record("\23\143", 1) + record("\2\5", 2))),
                 "cifar");
        const Spec fine = at("cifar").with("validation", 0.0);
        QCOMPARE(loaded(fine).training.labels, (Labels{99, 5}));
        QCOMPARE(bytesOf(loaded(fine).training).front(), 1);
        QCOMPARE(loaded(fine.with("coarse", true)).training.labels, (Labels{19, 2}));
        QCOMPARE(inspected(fine.with("coarse", true)).info.classes, 20);
        VERIFY_CONTAINS(lines(inspected(fine).notices), "for want of a fine_label_names.txt with 100 names");
    }

    void refusesFaultyCifar() {
        VERIFY_CONTAINS(refusal(at("cifar")), "is not an unpacked folder with CIFAR-10's data_batch_1.bin");
        QCOMPARE(recognisedAs(scratch_->write("data_batch_1", "\x80\2}q")), "cifar");
        VERIFY_CONTAINS(refusal(at("cifar", "data_batch_1")),
                        "use the binary version, cifar-10-binary.tar.gz");
        putCifar("");
        const auto withBatch = [&](const QByteArray& bytes) {
            scratch_->write("data_batch_2.bin", bytes);
            return refusal(at("cifar"));
        };
        VERIFY_CONTAINS(withBatch(""), "data_batch_2.bin is empty");
        VERIFY_CONTAINS(withBatch("\x80\2}q"), "data_batch_2.bin is CIFAR's Python version");
        VERIFY_CONTAINS(withBatch(record("\1", 1) + "\1abc"), "data_batch_2.bin is cut short in image 2");
        VERIFY_CONTAINS(withBatch(record("\12", 1)), "has the label 10 for image 1; expected 0 to 9");
    }
};

LRLAB_SUITE(IdxCifarDataTest)
#include "idx_cifar_data_test.moc"
