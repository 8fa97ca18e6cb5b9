export { Background as Stage } from '../support/background';
