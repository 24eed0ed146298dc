#include "core/engine/gpu_diagnosis.h"
#include "tests/support/fixtures.h"

using namespace lrlab;
using namespace lrlab::test;

class GpuDiagnosisTest : public QObject {
    Q_OBJECT
private slots:
    void onlyAnNvidiaDisplayControllerCounts() {
        const Scratch root;
        const auto addDevice = [&](const QString& slot, const char* vendor, const char* deviceClass) {
            root.write("sys/bus/pci/devices/" + slot + "/vendor", vendor);
            root.write("sys/bus/pci/devices/" + slot + "/class", deviceClass);
            return hasNvidiaCard(root.path().toStdString());
        };
        QVERIFY(!hasNvidiaCard(root.path().toStdString()));
        QVERIFY(!addDevice("intel graphics", "0x8086\n", "0x030000\n"));
        QVERIFY(!addDevice("nvidia audio", "0x10de\n", "0x040300\n"));
        QVERIFY(addDevice("nvidia 3d", "0x10de\n", "0x030200\n"));
    }

    void theFirstObstacleIsNamed() {
        GpuFacts facts;
        const auto why = [&] { return QString::fromStdString(whyNoCuda(facts)); };
        VERIFY_CONTAINS(why(), "no NVIDIA card");
        facts.cardPresent = true;
        VERIFY_CONTAINS(why(), "LibTorch that has no CUDA");
        facts.torchCudaVersion = 13000;
        VERIFY_CONTAINS(why(), "driver is not installed");
        facts.driverCudaVersion = 12040;
        VERIFY_CONTAINS(why(), "supports CUDA 12.4 and LibTorch needs 13.0");
        facts.driverCudaVersion = 13000;
        facts.checkError = "no kernel image";
        VERIFY_CONTAINS(why(), "no kernel image");
        facts.driverError = "no CUDA-capable device is detected";
        facts.devicesRestricted = true;
        VERIFY_CONTAINS(why(), "CUDA_VISIBLE_DEVICES");
    }
};

LRLAB_SUITE(GpuDiagnosisTest)
#include "gpu_diagnosis_test.moc"
