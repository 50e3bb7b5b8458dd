"""From source trees and CodeSearchNet files to training batches."""
