"""The peer for `texkit normal`: opencv_normal.py HEIGHT OUTPUT."""

import sys

import cv2
import numpy as np

height = cv2.imread(sys.argv[1], cv2.IMREAD_UNCHANGED)
scale = height.shape[1] / 100 / 8 / 65535
x = cv2.Sobel(height, cv2.CV_32F, 1, 0, scale=-scale)
y = cv2.Sobel(height, cv2.CV_32F, 0, 1, scale=scale)
z = 127.5 / np.sqrt(x * x + y * y + 1)
cv2.imwrite(sys.argv[2], cv2.merge([(c + 128).astype(np.uint8) for c in (z, y * z, x * z)]))
