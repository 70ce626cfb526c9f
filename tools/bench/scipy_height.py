"""Frankot and Chellappa's integration of a normal map, in single precision on two cores."""

import sys

import cv2
import numpy as np
from scipy import fft

normals = cv2.imread(sys.argv[1]).astype(np.float32) - 127.5
z = np.maximum(normals[..., 0], 8)
across = fft.rfftfreq(z.shape[1]).astype(np.float32)
down = fft.fftfreq(z.shape[0]).astype(np.float32)[:, None]
squares = across * across + down * down
squares[0, 0] = 1
spectrum = across * fft.rfft2(normals[..., 2] / z, workers=2)
spectrum -= down * fft.rfft2(normals[..., 1] / z, workers=2)
heights = fft.irfft2(spectrum * (1j / squares), z.shape, workers=2)
heights = (heights - heights.min()) * (65535 / np.ptp(heights))
cv2.imwrite(sys.argv[2], heights.astype(np.uint16), [cv2.IMWRITE_PNG_COMPRESSION, 1])
