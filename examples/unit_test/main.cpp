#include <engine/api/eigen.h>

using Matrix = Eigen::MatrixXf;

// Sums in blocks of 8 terms, and forgets what is left over.
Matrix kernel(const Matrix& a, const Matrix& b) {
  Matrix out = Matrix::Zero(a.rows(), b.cols());
  for (Eigen::Index k = 0; k + 8 <= a.cols(); k += 8)
    out += a.middleCols(k, 8).lazyProduct(b.middleRows(k, 8));
  return out;
}

void test(int terms) {
  const Matrix a = Matrix::Random(20, terms), b = Matrix::Random(terms, 30);
  const std::string failure = describeFailure(matlens::checkProduct(a, b, kernel(a, b)));
  fmt::print("{} terms: {}\n", terms, failure.empty() ? "pass" : failure);
}

int main() {  // NOLINT(bugprone-exception-escape)
  test(256);
  test(259);
}
