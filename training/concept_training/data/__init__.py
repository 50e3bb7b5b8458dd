"""From Java trees and CodeSearchNet files to training batches."""
